function drawCharts() {
  // On a phone, a drag has to scroll the page, not zoom the chart.
  const touch = matchMedia("(pointer: coarse)").matches;
  for (const element of document.querySelectorAll("[data-chart]:empty")) {
    const { data, layout } = JSON.parse(document.getElementById(element.dataset.chart).textContent);
    Plotly.newPlot(element, data, { ...layout, dragmode: !touch && "zoom" }, {
      responsive: true,
      displayModeBar: !touch && "hover",
      displaylogo: false,
      modeBarButtons: [["toImage", "resetScale2d"]],
      toImageButtonOptions: { filename: document.title, scale: 2 },
    });
  }
}

drawCharts();
document.addEventListener("htmx:afterSettle", drawCharts);
