/** Whether a link's name says that it leads to a document, which is fetched wherever it is hosted. */
export function isDocument(url: string): boolean {
  const query = url.indexOf('?');
  return /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|tsv|epub)$/i.test(query < 0 ? url : url.slice(0, query));
}
