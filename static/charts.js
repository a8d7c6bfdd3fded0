function drawCharts() {
  // On a phone, a drag has to scroll the page, not zoom the chart.
  const dragmode = matchMedia("(pointer: coarse)").matches ? false : "zoom";
  for (const element of document.querySelectorAll("[data-chart]:empty")) {
    const { data, layout } = JSON.parse(document.getElementById(element.dataset.chart).textContent);
    Plotly.newPlot(element, data, { ...layout, dragmode }, {
      responsive: true,
      displaylogo: false,
      modeBarButtons: [["toImage", "resetScale2d"]],
      toImageButtonOptions: { filename: document.title, scale: 2 },
    });
  }
}

drawCharts();
document.addEventListener("htmx:afterSettle", drawCharts);
