// A page's address names its table, and all that the page asks for follows that. So a new address keeps it.
export function atThisTable(address) {
  const table = new URLSearchParams(location.search).get("table");
  const url = new URL(address, location.href);
  if (table) url.searchParams.set("table", table);
  return url;
}
