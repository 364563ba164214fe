const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [filter, kind, matches, menuButton] = ["filter", "kind", "matches", "menu-button"].map((id) =>
  document.getElementById(id),
);

// The filter keeps the entries of the chosen kind whose title, statement or remarks hold every word.
const plain = (text) => text.normalize("NFKC").toLowerCase().replace(/[-\s]+/g, " ");
const entries = all(".entry").map((element) => {
  const parts = all(":scope > :not(details, .copy), :scope.fact :is(h4, .statement)", element);
  return { element, text: plain(` ${element.id} ${parts.map((part) => part.textContent).join(" ")}`) };
});

function applyFilter() {
  // "lemma 1" is one term, which Lemma 11 does not match.
  const terms = plain(filter.value).match(/(?:lemma|theorem) \d+|\S+/g) ?? [];
  const holds = (text, term) => (term.includes(" ") ? new RegExp(`${term}\\b`).test(text) : text.includes(term));
  const active = terms.length > 0 || kind.value !== "";
  for (const { element, text } of entries)
    element.hidden = !terms.every((term) => holds(text, term)) || (kind.value && !element.matches(`.${kind.value}`));
  for (const section of all("main > section")) section.hidden = active && !section.querySelector(".entry:not([hidden])");
  document.body.classList.toggle("filtered", active);
  matches.textContent = active ? `${all(".entry:not([hidden])").length} of ${entries.length} entries match.` : "";
}
filter.oninput = kind.oninput = () => {
  applyFilter();
  scrollTo(0, 0);
};

// A link lifts the filter if that hides its target, and unfolds a general fact.
function reveal(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (target?.closest("[hidden]")) {
    filter.value = kind.value = "";
    applyFilter();
  }
  if (target?.matches(".fact")) target.firstElementChild.open = true;
  return target;
}
const showTarget = () => reveal(location.hash)?.scrollIntoView();
addEventListener("hashchange", () => reveal(location.hash));
document.fonts.ready.then(showTarget);

// In a formula, a symbol leads where the link with the same look under its statement does.
function linkFor(element) {
  const links = all('a[href^="#symbol-"]:has(math)', element.closest(".entry") ?? document.head);
  let found;
  for (let part = element; part instanceof MathMLElement && !part.closest("a"); part = part.parentElement)
    found = links.find((link) => link.textContent === part.textContent) ?? found;
  return found;
}
document.addEventListener("mouseover", ({ target }) => {
  if (target instanceof MathMLElement && linkFor(target)) target.classList.add("defined");
});

async function copy(button) {
  const source = button.nextElementSibling;
  try {
    await navigator.clipboard.writeText(source.textContent);
    button.classList.add("copied");
    setTimeout(() => button.classList.remove("copied"), 1500);
  } catch {
    source.hidden = false; // a page served without HTTPS has no clipboard
    getSelection().selectAllChildren(source);
  }
}

document.addEventListener("click", ({ target }) => {
  menuButton.ariaExpanded = String(target === menuButton && menuButton.ariaExpanded === "false");
  const link = target.closest('a[href^="#"]');
  if (link) reveal(link.getAttribute("href"));
  else if (target.matches(".copy button")) copy(target);
  else if (target instanceof MathMLElement && getSelection().isCollapsed) linkFor(target)?.click();
});

// Whatever is wider than its box says that it scrolls.
const cues = new ResizeObserver((changes) => {
  for (const { target } of changes) target.classList.toggle("scrolls", target.scrollWidth > target.clientWidth);
});
document.fonts.ready.then(() => all(".wide, .display, .step, pre").forEach((box) => cues.observe(box)));

// The menu marks the section that is being read.
const reading = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes)
      document.querySelector(`#menu [href="#${target.firstElementChild.id}"]`)?.classList.toggle("here", isIntersecting);
  },
  { rootMargin: "-20% 0px -79%" },
);
all("main > section").forEach((section) => reading.observe(section));

// Pointing at a claim in a graph fades the edges that do not touch it.
for (const node of all(".graph a")) {
  const id = node.getAttribute("href").slice(1);
  const fade = (on) => {
    for (const edge of all(".edge", node.closest("svg")))
      edge.classList.toggle("faded", on && edge.dataset.from !== id && edge.dataset.to !== id);
  };
  node.onmouseenter = node.onfocus = () => fade(true);
  node.onmouseleave = node.onblur = () => fade(false);
}

// Printing unfolds every proof.
let foldedBefore = [];
addEventListener("beforeprint", () => {
  foldedBefore = all("details:not([open])");
  foldedBefore.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => foldedBefore.forEach((details) => (details.open = false)));
