for (const element of document.querySelectorAll("[data-chart]")) {
  const { data, layout } = JSON.parse(document.getElementById(element.dataset.chart).textContent);
  const touch = matchMedia("(pointer: coarse)").matches;
  // On a phone, a drag has to scroll the page, not zoom the chart.
  Plotly.newPlot(element, data, { ...layout, dragmode: touch ? false : "zoom" }, {
    responsive: true,
    displaylogo: false,
    modeBarButtons: [["toImage", "resetScale2d"]],
    toImageButtonOptions: { filename: document.title, scale: 2 },
  });
}
