/** Reads a list page by page, to its end or until there is enough. */
export async function allPages<Item>(
  fetchPage: (offset: number) => Promise<{ results: Item[]; next: string | null }>,
  enough: (items: Item[]) => boolean = () => false,
): Promise<Item[]> {
  let page = await fetchPage(0);
  const items = [...page.results];
  while (page.next && !enough(items)) {
    page = await fetchPage(items.length);
    items.push(...page.results);
  }
  return items;
}
