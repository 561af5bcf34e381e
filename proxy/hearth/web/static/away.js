// This page is shown at the address of the search that failed. It never retries by itself, since a
// search that another site started would then count as the user's own.

const asked = new URLSearchParams(location.search);
const fields = document.querySelector("form").elements;
const direct = document.querySelector("#direct");

function showLink() {
  direct.href = direct.dataset.link.replace("searchTerms", encodeURIComponent(fields.q.value));
}

fields.q.value = asked.get("q") ?? "";
fields.private.disabled = !asked.has("private");
fields.q.addEventListener("input", showLink);
showLink();
