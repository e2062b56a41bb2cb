// Small comforts. Every page works without them.
"use strict";

const drawer = () => document.querySelector(".drawer");

function showFailure(event) {
  if (event.detail.elt.closest("#bell")) return; // polling tries again by itself
  const toast = document.createElement("p");
  toast.className = "toast error";
  toast.textContent = document.body.dataset.failed;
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

let opener = null;

function settle() {
  document.querySelectorAll("[data-limit]").forEach(countCharacters);
  for (const time of document.querySelectorAll("time")) {
    time.title = new Date(time.dateTime).toLocaleString(document.documentElement.lang);
  }
  if (drawer()) {
    opener = drawer().dataset.opener;
    (drawer().querySelector("[autofocus]") ?? drawer()).focus({ preventScroll: true });
  } else if (opener && document.activeElement === document.body) {
    document.getElementById(opener)?.focus({ preventScroll: true });
  }
}

document.addEventListener("htmx:oobAfterSwap", (event) => {
  if (event.detail.target.id === "drawer") settle();
});
document.addEventListener("htmx:sendError", showFailure);
document.addEventListener("htmx:responseError", showFailure);
document.addEventListener("htmx:beforeSwap", (event) => {
  // A refusal that is not one of ours, such as a stale form, has nothing to swap in.
  const { xhr, serverResponse } = event.detail;
  if (xhr.status >= 400 && !serverResponse.includes("hx-swap-oob")) showFailure(event);
});

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-limit]")) countCharacters(target);
  if (target.matches("[data-check-all]")) {
    for (const box of target.form.querySelectorAll("[name=note]")) box.checked = target.checked;
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copySnippet(target);
  if (target.matches(".toast")) target.remove();
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  const menu = document.querySelector(".menu[open]");
  if (menu) menu.open = false;
  else drawer()?.querySelector("[data-close]").click();
});

settle();
