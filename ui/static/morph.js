// Makes an element match a newer drawing of it, in place, so that focus, scrolling and typed text stay.

const USERS_OWN = new Set(["open", "aria-busy"]);

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (!isKept(old) && !old.isEqualNode(fresh)) {
    morphAttributes(old, fresh);
    morphChildren(old, fresh);
  }
}

// A form that is being typed in goes on saying which version the typing began from.
function isKept(element) {
  return element.hasAttribute("data-keep") || (element.hasAttribute("data-as-begun") && element.form.querySelector(".changed"));
}

function morphAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (USERS_OWN.has(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

function morphChildren(old, fresh) {
  const spare = [...old.childNodes];
  const pairs = [...fresh.childNodes].map((child) => {
    const at = spare.findIndex((each) => each.nodeName === child.nodeName && each.id === child.id);
    return [at < 0 ? null : spare.splice(at, 1)[0], child];
  });
  spare.forEach((child) => child.remove());
  pairs.forEach(([kept, child], index) => {
    if (kept) morph(kept, child);
    if (old.childNodes[index] !== (kept ?? child)) old.insertBefore(kept ?? child, old.childNodes[index] ?? null);
  });
}
