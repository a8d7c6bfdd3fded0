// Venues are [latitude, longitude, rank, name, id]. The map is usable without its tiles.

function popup(link, [, , rank, name, id]) {
  const anchor = document.createElement("a");
  anchor.href = `${link}${encodeURIComponent(id)}/`;
  anchor.textContent = `${rank}. ${name || id}`; // never as HTML: names come from files
  return anchor;
}

function drawMap(element) {
  const { tiles, link, pins, dots } = JSON.parse(
    document.getElementById(element.dataset.map).textContent,
  );
  const points = (pins.length ? pins : dots).map((venue) => venue.slice(0, 2));
  if (!points.length) return element.remove();

  const map = L.map(element, { preferCanvas: true, scrollWheelZoom: false, zoomSnap: 0.5 });
  map.fitBounds(points, { padding: [24, 24], maxZoom: 16 });
  map.attributionControl.setPrefix(false);
  L.control.scale().addTo(map);
  if (tiles) {
    const attribution = '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a>';
    L.tileLayer(tiles, { attribution, className: "quiet-tiles", maxZoom: 19 }).addTo(map);
  }

  for (const venue of dots) {
    const style = { radius: 3, stroke: false, fillColor: "#5d6670", fillOpacity: 0.5 };
    L.circleMarker(venue.slice(0, 2), style).bindPopup(() => popup(link, venue)).addTo(map);
  }

  for (const [order, venue] of pins.entries()) {
    const rank = Number(venue[2]);
    const icon = L.divIcon({ className: "pin", html: `<span>${rank}</span>`, iconSize: [24, 24] });
    const options = { icon, keyboard: false, riseOnHover: true, zIndexOffset: -1000 * order };
    const pin = L.marker(venue.slice(0, 2), options).bindPopup(() => popup(link, venue)).addTo(map);
    const row = document.querySelector(`[data-position="${rank}"]`);
    const point = (on) => () => {
      pin.getElement().classList.toggle("pointed", on);
      row?.classList.toggle("pointed", on);
    };
    pin.on({ mouseover: point(true), mouseout: point(false) });
    for (const name of ["mouseenter", "focusin"]) row?.addEventListener(name, point(true));
    for (const name of ["mouseleave", "focusout"]) row?.addEventListener(name, point(false));
  }
}

document.querySelectorAll("[data-map]").forEach(drawMap);
