// The query tells the page which of its scripts this is.
dispatchEvent(new Event(new URL(document.currentScript.getAttribute('src'), document.URL).search));
