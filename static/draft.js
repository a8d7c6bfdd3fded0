// Kitchens have poor signal. The day's pages, and each result until it is recorded, stay on the phone.

const MOST_SAVED = 20;
const RETRY_MILLISECONDS = 3000;

// A result that the inspector has tried to send goes by itself once there is a signal.
const outbox = (key) => `${key}-unsent`;

async function hasSignal() {
  // A phone can be "online" with no usable signal. No saved page has this address.
  const probe = () => fetch(`${location.pathname}?signal`, { method: "HEAD" });
  return navigator.onLine && probe().then((reply) => reply.ok && !reply.redirected, () => false);
}

// It goes on trying until `send` has been called, which leaves the page.
async function sendWhenPossible(isHeld, send) {
  if (isHeld() && (await hasSignal()) && isHeld()) send();
  else setTimeout(sendWhenPossible, RETRY_MILLISECONDS, isHeld, send);
}

function restoreDraft(form, key) {
  // A saved page may be from an earlier day.
  const day = form.elements.visited_on;
  const today = new Date().toLocaleDateString("sv"); // as YYYY-MM-DD
  if (day.value < today && !form.querySelector(".errorlist")) day.value = today;
  for (const [name, value] of JSON.parse(localStorage.getItem(key) ?? "[]")) {
    const field = form.elements[name];
    if (field?.type === "checkbox") field.checked = true;
    else if (field) field.value = value;
  }
}

function keepDraft(form) {
  const key = form.dataset.draft;
  const notice = form.querySelector("[data-offline]");
  const save = () => {
    const typed = [...new FormData(form)].filter(([name]) => name !== "csrfmiddlewaretoken");
    localStorage.setItem(key, JSON.stringify(typed));
  };
  const hold = () => {
    localStorage.setItem(outbox(key), "yes");
    notice.hidden = false;
    notice.scrollIntoView({ block: "center" });
  };
  const release = () => {
    localStorage.removeItem(outbox(key));
    notice.hidden = true;
  };

  restoreDraft(form, key);
  form.querySelector(".errorlist")?.scrollIntoView({ block: "center" });
  form.addEventListener("input", () => {
    save();
    release();
  });
  form.addEventListener("submit", (event) => {
    save();
    if (navigator.onLine) return release();
    event.preventDefault();
    hold();
  });
  if (location.hash === "#unsent") {
    history.replaceState(null, "", location.pathname); // or a refusal's page would have it too
    hold();
  }
  const send = () => {
    release(); // first, so that a result which is refused isn't sent over and over
    form.requestSubmit();
  };
  sendWhenPossible(() => localStorage.getItem(outbox(key)), send);
}

function markDrafts(list) {
  for (const key of list.dataset.endedDrafts?.split(" ") ?? []) {
    localStorage.removeItem(key);
    localStorage.removeItem(outbox(key));
  }
  for (const tag of list.querySelectorAll("[data-has-draft]")) {
    tag.hidden = !localStorage.getItem(tag.dataset.hasDraft);
  }
}

// A visit that was given to someone else has left the list, so nothing would send its result.
function tellOfStrays(notice) {
  const tags = [...document.querySelectorAll("[data-has-draft]")];
  const listed = tags.map((tag) => outbox(tag.dataset.hasDraft));
  const strays = Object.keys(localStorage).filter(
    (key) => key.endsWith(outbox("")) && localStorage.getItem(key) !== "told" && !listed.includes(key),
  );
  notice.hidden = !strays.length;
  notice.querySelector("button").addEventListener("click", () => {
    for (const key of strays) localStorage.setItem(key, "told"); // and still held, if it comes back
    notice.hidden = true;
  });
}

async function savePages(list) {
  await navigator.serviceWorker.register(list.dataset.worker);
  const visits = [...list.querySelectorAll(".stops p a")].slice(0, MOST_SAVED);
  const parts = document.querySelectorAll("link[href], script[src], img");
  const pages = [new URL(list.dataset.list, location), ...visits, ...parts];
  const addresses = pages.map((each) => each.href ?? each.src);
  const saved = await caches.open("visits");
  await saved.addAll([...new Set(addresses)]);
  // Today shows only the first day's visits, so only the whole list can tell which are gone.
  if (location.pathname === list.dataset.list) {
    for (const old of await saved.keys()) if (!addresses.includes(old.url)) await saved.delete(old);
  }
  list.querySelector("[data-saved]").hidden = !visits.length;
}

// A held result's page sends it, and leads back to the list, which opens the next.
function sendHeld(list) {
  const tags = [...list.querySelectorAll(".stops [data-has-draft]")];
  const held = () => tags.find((tag) => localStorage.getItem(outbox(tag.dataset.hasDraft)));
  sendWhenPossible(held, () => location.assign(held().parentElement.querySelector("a").href));
}

document.querySelectorAll("form[data-draft]").forEach(keepDraft);
for (const list of document.querySelectorAll("[data-worker]")) {
  markDrafts(list);
  // It needs TLS and a signal. Without them, the page just doesn't say that it is saved.
  if (navigator.onLine) savePages(list).catch(() => {});
  sendHeld(list);
  list.querySelectorAll("[data-strays]").forEach(tellOfStrays);
}
