// Places on their boundaries, each shaded as its level's swatch is. The map needs no tiles.

function drawAreas(element) {
  const features = JSON.parse(document.getElementById(element.dataset.areas).textContent);
  const map = baseMap(element, { zoomSnap: 0.1 });
  const areas = L.geoJSON(features, {
    style: ({ properties: { level } }) => {
      const swatch = document.querySelector(`.legend .level-${level ?? "unknown"}`);
      const fillColor = getComputedStyle(swatch).backgroundColor;
      return { fillColor, fillOpacity: 0.9, color: "#5d6670", weight: 1 };
    },
    onEachFeature: ({ properties: { label, url } }, layer) => {
      const text = document.createElement("span");
      text.textContent = label; // never as HTML: names come from files
      layer.bindTooltip(text, { sticky: true });
      if (url) layer.on("click", () => location.assign(url));
    },
  });
  map.fitBounds(areas.getBounds(), { padding: [12, 12] });
  areas.addTo(map);
}

document.querySelectorAll("[data-areas]").forEach(drawAreas);
