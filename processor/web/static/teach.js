// Shows what each choice on the teaching page comes to, without moving the page.
"use strict";

function enableLivePreview() {
  const form = document.getElementById("teaching");
  let latestRequestNumber = 0;
  form.addEventListener("change", async () => {
    latestRequestNumber += 1;
    const requestNumber = latestRequestNumber;
    const query = `?${new URLSearchParams(new FormData(form))}`;
    // Nothing may be saved that the officer has not seen read.
    document.getElementById("save").disabled = true;
    form.ariaBusy = "true";
    const html = await fetch(query).then((response) => response.text(), () => "");
    if (requestNumber !== latestRequestNumber) return;
    const newForm = new DOMParser().parseFromString(html, "text/html").getElementById(form.id);
    if (!newForm) {
      location.assign(query);
      return;
    }
    const focusedId = document.activeElement.id;
    const scrolled = [...form.querySelectorAll(".scroll")].map((box) => (
      { id: box.id, left: box.scrollLeft, top: box.scrollTop }
    ));
    form.replaceChildren(...newForm.childNodes);
    form.querySelector("noscript").remove();
    for (const { id, left, top } of scrolled) document.getElementById(id)?.scrollTo(left, top);
    document.getElementById(focusedId)?.focus({ preventScroll: true });
    form.ariaBusy = "false";
    history.replaceState(null, "", query);
  });
}

enableLivePreview();
