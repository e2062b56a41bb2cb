// Small comforts. Every page works without them.
"use strict";

const drawer = () => document.querySelector(".drawer");

function showFailure(event) {
  if (event.detail.elt.matches("#bell summary")) return; // polling tries again by itself
  const toast = document.createElement("div");
  toast.className = "toast error";
  toast.textContent = document.getElementById("messages").dataset.failed;
  document.getElementById("messages").replaceChildren(toast);
}

function countCharacters(field) {
  let counter = field.nextElementSibling;
  if (!counter?.matches(".counter")) field.after((counter = document.createElement("output")));
  const length = [...field.value.normalize("NFC").trim()].length;
  counter.className = length > field.dataset.limit ? "counter over" : "counter";
  counter.textContent = `${length} / ${field.dataset.limit}`;
}

async function copySnippet(button) {
  const text = button.previousElementSibling;
  getSelection().selectAllChildren(text);
  // The clipboard API exists only on HTTPS and localhost.
  if (navigator.clipboard) await navigator.clipboard.writeText(text.textContent);
  else document.execCommand("copy");
  button.textContent = button.dataset.copy;
}

function showLocalTime(time) {
  const style = { dateStyle: "medium", timeStyle: "short" };
  time.title = new Date(time.dateTime).toLocaleString(document.documentElement.lang, style);
  if (time.matches("[data-exact]")) time.textContent = time.title;
}

// What a redraw would otherwise take from the person.
let before = {};

const selectedNotes = () => [...document.querySelectorAll("[name=note]:checked")].map((box) => box.value);

function remember({ detail }) {
  before = {
    focus: drawer()?.dataset.opener ?? document.activeElement.id,
    filtersOpen: document.getElementById("filter-fold")?.open,
    treeScroll: document.querySelector(".trunk nav")?.scrollTop,
    // An action uses the selection up. Opening or closing a note does not.
    selected: detail.requestConfig.elt.matches("form:has(.notes)") ? [] : selectedNotes(),
  };
}

function settle() {
  document.querySelectorAll("[data-limit]").forEach(countCharacters);
  document.querySelectorAll("time").forEach(showLocalTime);
  if (before.filtersOpen) document.getElementById("filter-fold")?.setAttribute("open", "");
  document.querySelector(".trunk nav")?.scrollTo(0, before.treeScroll ?? 0);
  for (const box of document.querySelectorAll(".notes [name=note]")) {
    if (before.selected?.includes(box.value)) box.checked = true;
  }
  if (drawer()) {
    (drawer().querySelector("[autofocus]") ?? drawer()).focus({ preventScroll: true });
  } else if (document.activeElement === document.body) {
    document.getElementById(before.focus)?.focus({ preventScroll: true });
  }
}

const fromPerson = (event) => !event.detail.requestConfig.elt.matches("#bell summary");

document.addEventListener("htmx:beforeSwap", (event) => fromPerson(event) && remember(event));
document.addEventListener("htmx:afterSwap", (event) => fromPerson(event) && settle());
document.addEventListener("htmx:sendError", showFailure);
document.addEventListener("htmx:responseError", showFailure);

// A form with typing in it, or one that came back refused, is not left without asking.
const unsaved = () => document.querySelector("[data-ask-first]:is([data-typed], :has(.form-error))");
let isSaving = false;

document.addEventListener("htmx:confirm", (event) => {
  const { elt } = event.detail;
  if (!unsaved() || unsaved() === elt || elt.matches("#bell summary")) return;
  if (!confirm(document.getElementById("messages").dataset.unsaved)) event.preventDefault();
});
document.addEventListener("submit", (event) => (isSaving = !event.defaultPrevented && event.target === unsaved()));
addEventListener("beforeunload", (event) => unsaved() && !isSaving && event.preventDefault());

// The second click of a double click would repeat the first, or hit what has taken its place.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

document.addEventListener("input", ({ target }) => {
  target.closest("[data-ask-first]")?.setAttribute("data-typed", "");
  if (target.matches("[data-limit]")) countCharacters(target);
  if (target.matches("[data-check-all]")) {
    for (const box of target.form.querySelectorAll("[name=note]")) box.checked = target.checked;
  }
  if (target.matches("[name=note], [data-check-all]") && !target.checked) {
    for (const box of target.form.querySelectorAll("[data-check-all], [name=all_that_match]")) box.checked = false;
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copySnippet(target);
  if (target.matches(".toast, .toast > span")) target.closest(".toast").remove();
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  const menu = document.querySelector(".menu[open]");
  if (menu) menu.querySelector("summary").focus();
  if (menu) menu.open = false;
  else drawer()?.querySelector("[data-close]").click();
});

settle();
