// Swagger UI gives a parameter's drop-down no name for a screen reader.
const routes = document.getElementById("swagger-ui");
new MutationObserver(() => {
  for (const select of routes.querySelectorAll("[data-param-name] select")) {
    select.setAttribute("aria-label", select.closest("[data-param-name]").dataset.paramName);
  }
}).observe(routes, { childList: true, subtree: true });
