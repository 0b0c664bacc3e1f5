/** @param {string} query @returns {Promise<string[]>} */
export async function findFruit(query) {
  const response = await fetch(`/api/fruit?q=${encodeURIComponent(query)}`);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.json();
}
