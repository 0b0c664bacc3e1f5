// The query tells the page which of its modules this is.
dispatchEvent(new Event(new URL(import.meta.url).search));
