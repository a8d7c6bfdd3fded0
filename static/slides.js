// Under each chart, a button that saves it as a 16:9 picture which makes sense without its page.

const words = (element) => (element?.textContent ?? "").replace(/\s+/g, " ").trim();
// Plotly reads some HTML in its text, and doesn't wrap it.
const wrapped = (text, width) =>
  (text.match(new RegExp(`\\S.{0,${width}}(?=\\s|$)`, "g")) ?? [])
    .map((line) => line.replaceAll("&", "&amp;").replaceAll("<", "&lt;"))
    .join("<br>");

function saveForSlide(chart) {
  const { data, layout } = structuredClone({ data: chart.data, layout: chart.layout });
  const context = [".ribbon", ".kicker", ".provenance strong"].map((s) => document.querySelector(s));
  const [demo, kicker, asOf] = context.map(words);
  const caption = words(chart.closest("figure")?.querySelector("figcaption"));
  const title = wrapped(words(document.querySelector("h1")), 72);
  const notes = wrapped([demo, `${kicker}.`, asOf && `As of ${asOf}.`, caption].join(" "), 135);
  const lines = (text) => text.split("<br>").length;
  Object.assign(layout, {
    paper_bgcolor: "white",
    margin: { l: 60, r: 30, t: 82 + 27 * lines(title) + 17 * lines(notes), b: 45 },
    title: {
      text: title,
      font: { size: 21, color: "#1d2228" },
      subtitle: { text: notes, font: { size: 12 } },
      ...{ x: 0.03, y: 0.93, yanchor: "top" },
    },
  });
  const picture = { format: "png", width: 960, height: 540, scale: 2, filename: document.title };
  Plotly.downloadImage({ data, layout }, picture);
}

function offerSlides() {
  for (const chart of document.querySelectorAll("[data-chart]:not(:has(+ .slide))")) {
    const button = document.createElement("button");
    Object.assign(button, { className: "link more slide", textContent: "Save for a slide" });
    button.addEventListener("click", () => saveForSlide(chart));
    chart.after(button);
  }
}

offerSlides();
document.addEventListener("htmx:afterSettle", offerSlides);
