// What every map starts from. Each must stay usable when there are no tiles.

const TILES = document.currentScript.dataset.tiles;

function baseMap(element, options) {
  const map = L.map(element, { scrollWheelZoom: false, ...options });
  map.attributionControl.setPrefix(false);
  L.control.scale().addTo(map);
  if (TILES) {
    const attribution = '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a>';
    L.tileLayer(TILES, { attribution, className: "quiet-tiles", maxZoom: 19 }).addTo(map);
  }
  return map;
}
