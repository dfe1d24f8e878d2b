// Describes elements, and brings the page in line with a description. A string is only ever text.

const SVG = "http://www.w3.org/2000/svg";
// Control characters, and the marks that could make one path read as another.
const INVISIBLE = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const descriptions = new WeakMap();

/** `h("a.button", { href }, "Text")`. The properties are optional; `key` tells siblings apart. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const hasProps = children[0]?.constructor === Object;
  const { key, ...props } = hasProps ? children.shift() : {};
  props.class = [...classes, props.class].filter(Boolean).join(" ") || null;
  return new Description(tag, key, props, children);
}

class Description {
  constructor(tag, key, props, children) {
    Object.assign(this, { tag, key, props, children });
  }
}

/** Nodes that stay are kept, so a live update disturbs no focus, selection or half-typed text. */
export function render(parent, ...children) {
  const wanted = children.flat(Infinity).flatMap((child, position) => {
    if (!child && child !== 0) return [];
    const description = child instanceof Description ? child : { text: spell(String(child)) };
    return [{ id: `${description.tag} ${description.key ?? position}`, ...description }];
  });
  const ids = new Set(wanted.map(({ id }) => id));
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const { id } = descriptions.get(node);
    if (ids.has(id) && !kept.has(id)) kept.set(id, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const description of wanted) {
    const node = kept.get(description.id) ?? create(description.tag, parent);
    kept.delete(description.id);
    update(node, description);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function spell(text) {
  return text.replace(INVISIBLE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, 0)}`);
}

function create(tag, parent) {
  if (!tag) return document.createTextNode("");
  const drawn = tag === "svg" || parent.namespaceURI === SVG;
  return drawn ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function update(node, description) {
  const before = descriptions.get(node)?.props ?? {};
  descriptions.set(node, description);
  if (!description.tag) {
    if (node.data !== description.text) node.data = description.text;
    return;
  }
  render(node, description.children);
  for (const name of Object.keys({ ...before, ...description.props })) {
    if (before[name] !== description.props[name]) set(node, name, description.props[name]);
  }
}

function set(node, name, value) {
  if (name.startsWith("on") || name === "checked") node[name] = value ?? null;
  else if (name === "style")
    node.style.cssText = value ?? ""; // The policy forbids the attribute.
  else if (name === "value") {
    if (node !== document.activeElement) node.value = value ?? "";
  } else if (value == null || value === false) node.removeAttribute(name);
  else node.setAttribute(name, value);
}
