// Sends each form marked data-api to the API.

import { submit } from "../lib/forms.js";

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.hasAttribute("data-api")) return;
  event.preventDefault();
  submit(form, form.action, new FormData(form, event.submitter));
});
