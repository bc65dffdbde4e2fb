// A classic script, because a page opened from disk may not load modules.
if (location.protocol === "file:") {
  document.getElementById("file-notice").hidden = false;
  document.getElementById("ways-in").hidden = true;
}
