// Prints each click's target and path. F2 ends the case.
const idOf = (it) => it.id || it.localName;
addEventListener('click', (event) => {
  const path = event.composedPath().filter((it) => it.localName && !/^(html|body)$/.test(it.localName));
  if (event.target.closest('a, area')) event.preventDefault();
  console.log(idOf(event.target) + ':', path.map(idOf).join(' '));
});
addEventListener('keyup', (event) => event.key === 'F2' && console.log('done'));
