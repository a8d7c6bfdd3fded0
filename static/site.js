// Small comforts. Every page works without them.

document.addEventListener("change", ({ target }) => {
  if (target.matches("form[data-submit-on-change] select")) target.form.requestSubmit();

  if (target.matches("form[data-limit] [type=file]")) {
    const bytes = [...target.files].reduce((sum, file) => sum + file.size, 0);
    const tooLarge = bytes > Number(target.form.dataset.limit);
    target.setCustomValidity(tooLarge ? "That is too much for one upload. Gzip or split it." : "");
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented) return;
  const repeated = form.ariaBusy === "true";
  if (repeated || (form.dataset.confirm && !confirm(form.dataset.confirm))) {
    event.preventDefault();
  } else if (form.method === "post") {
    // A second tap is ignored, but only briefly: the first may have been lost with the signal.
    form.ariaBusy = "true";
    setTimeout(() => (form.ariaBusy = "false"), 4000);
  }
});

// On a phone the sections scroll sideways, and the current one should be in sight.
const here = document.querySelector(".masthead [aria-current]");
if (here) here.parentElement.scrollLeft = here.offsetLeft - here.parentElement.clientWidth / 2;

// The visits that a phone has saved are for the person who was signed in.
if (location.pathname === "/sign-in/") window.caches?.delete("visits");

// A poll that ends at the sign-in page means that the session is over.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname === "/sign-in/") {
    detail.shouldSwap = false;
    location.reload();
  }
});

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`)?.click();
});
