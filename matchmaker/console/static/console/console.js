// Small behaviours that pages ask for with data attributes.

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = button.previousElementSibling;
  field.select();
  // Over plain HTTP a browser has no clipboard to offer, and the text is left selected.
  await navigator.clipboard?.writeText(field.value);
  button.lastElementChild.textContent = navigator.clipboard ? "Copied" : "Selected";
});

// The theme's script takes every file field for its own widget, and fails on a plain one.
document.addEventListener("change", (event) => event.target.type === "file" && event.stopPropagation(), true);

const TYPING_PAUSE_MS = 150;
let nameSearch;

document.addEventListener("input", (event) => {
  const field = event.target;
  if (!field.matches("[data-people]")) return;
  clearTimeout(nameSearch);
  if ([...field.list.options].some((option) => option.value === field.value)) return;
  nameSearch = setTimeout(async () => {
    const response = await fetch(`${field.list.dataset.source}?${new URLSearchParams({ q: field.value })}`);
    const { people } = await response.json();
    field.list.replaceChildren(...people.map((choice) => new Option("", choice)));
  }, TYPING_PAUSE_MS);
});
