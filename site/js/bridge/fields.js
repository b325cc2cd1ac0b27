// Which fields the user has touched since the event that a reply answers. A reply never overwrites those.
const edits = new Map();
const UNSENT = Infinity;

export const markUnsent = (field) => edits.set(field, UNSENT);

export const isUnsent = (field) => edits.get(field) === UNSENT;

/** On a new screen, nothing typed on the old one carries over. */
export function forgetEdits() {
  edits.clear();
  document.querySelectorAll("#screen form").forEach((form) => form.reset());
}

export function markSent(field, number) {
  const group = field.type === "radio" ? document.getElementsByName(field.name) : [field];
  for (const each of group) edits.set(each, number);
}

export const isEdited = (element) => edits.has(element.tagName === "OPTION" ? element.closest("select") : element);

/** Whether anything in an element may differ from its markup, so that the morph must look inside. */
export const holdsEdits = (element, fields) => fields.some((field) => element.contains(field));

/** Forget the edits that a reply has seen, and give their fields. A refused form keeps what was typed. */
export function settle(number, refused) {
  const settled = [];
  for (const [field, sent] of edits) {
    if (refused && sent <= number && field.form && !field.dataset.do) edits.set(field, UNSENT);
    else if (sent <= number || !field.isConnected) {
      edits.delete(field);
      settled.push(field);
    }
  }
  return settled;
}
