// Venues are [latitude, longitude, rank, name, id].

function popup(link, [, , rank, name, id]) {
  const anchor = document.createElement("a");
  anchor.href = `${link}${encodeURIComponent(id)}/`;
  anchor.textContent = `${rank}. ${name || id}`; // never as HTML: names come from files
  return anchor;
}

// A click or a drag fills in the form's position, and typing moves the pin.
function placePin(map) {
  const fields = ["latitude", "longitude"].map((name) => document.querySelector(`[name=${name}]`));
  const icon = L.divIcon({ className: "pin", html: "<span>•</span>", iconSize: [24, 24] });
  const pin = L.marker([0, 0], { icon, draggable: true, keyboard: false });
  const follow = () => {
    if (!fields.every((field) => field.value)) return pin.remove();
    map.setView(pin.setLatLng(fields.map((field) => field.valueAsNumber)).addTo(map).getLatLng(), 17);
  };
  const put = (position) => {
    const { lat, lng } = pin.setLatLng(position).addTo(map).getLatLng().wrap();
    [fields[0].value, fields[1].value] = [lat.toFixed(6), lng.toFixed(6)];
  };
  map.on("click", ({ latlng }) => put(latlng));
  pin.on("dragend", () => put(pin.getLatLng()));
  for (const field of fields) field.addEventListener("change", follow);
  follow();
}

// Once the map is moved, the list can be narrowed to what it shows.
function offerArea(map) {
  const link = L.DomUtil.create("a", "button");
  link.textContent = "List only this area";
  const control = Object.assign(L.control(), { onAdd: () => link });
  map.on("dragend zoomend", () => {
    const address = new URL(location);
    address.searchParams.set("box", map.getBounds().toBBoxString().replace(/(\.\d{5})\d+/g, "$1"));
    address.searchParams.delete("page");
    link.href = address;
    control.addTo(map);
  });
}

function drawMap(element) {
  const { link, pins, dots, box, placing } = JSON.parse(
    document.getElementById(element.dataset.map).textContent,
  );
  const points = (pins.length ? pins : dots).map((venue) => venue.slice(0, 2));
  if (!points.length && !placing) return element.remove();

  const map = baseMap(element, { preferCanvas: true, zoomSnap: 0.5 });
  if (box?.length) map.fitBounds([[box[1], box[0]], [box[3], box[2]]], { padding: [-1, -1] });
  else if (points.length) map.fitBounds(points, { padding: [24, 24], maxZoom: 16 });
  else map.fitWorld();
  if (box) offerArea(map);
  if (placing) placePin(map);

  for (const venue of dots) {
    const style = { radius: 3, stroke: false, fillColor: "#5d6670", fillOpacity: 0.5 };
    const dot = L.circleMarker(venue.slice(0, 2), style).addTo(map);
    if (placing) dot.bindTooltip(() => popup(link, venue));
    else dot.bindPopup(() => popup(link, venue));
  }

  for (const [order, venue] of pins.entries()) {
    const rank = Number(venue[2]) || "•";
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
