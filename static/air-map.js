// The page writes each city's pin, worst first. With their names, pins are usable without tiles.

const PIN = 28;

function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

// Each name goes right of its pin, or else left, or else waits for a closer zoom.
function placeNames(pins, frame) {
  const taken = pins.map((pin) => pin.querySelector("b").getBoundingClientRect());
  for (const pin of pins) {
    const fits = [false, true].some((leftward) => {
      pin.classList.toggle("leftward", leftward);
      const name = pin.querySelector("span").getBoundingClientRect();
      const inside = name.left > frame.left && name.right < frame.right;
      return inside && !taken.some((other) => overlap(name, other)) && taken.push(name);
    });
    pin.classList.toggle("crowded", !fits);
  }
}

function drawAirMap(element) {
  const pins = [...document.getElementById("air-pins").content.children];
  const points = pins.map((pin) => pin.dataset.at.split(",").map(Number));
  const map = baseMap(element, { zoomSnap: 0.25, dragging: !L.Browser.mobile });
  const margins = { paddingTopLeft: [24, 24], paddingBottomRight: [24, 30], maxZoom: 9 };
  map.fitBounds(points, margins).on("resize", () => map.fitBounds(points, margins));
  for (const [order, html] of pins.entries()) {
    const icon = L.divIcon({ className: "", html, iconSize: [PIN, PIN] });
    const stacking = { riseOnHover: true, riseOffset: 1e6, zIndexOffset: -1000 * order };
    L.marker(points[order], { icon, keyboard: false, ...stacking }).addTo(map);
  }
  const tidy = () => placeNames(pins, element.getBoundingClientRect());
  map.on("moveend", tidy);
  tidy();
}

drawAirMap(document.getElementById("air-map"));
