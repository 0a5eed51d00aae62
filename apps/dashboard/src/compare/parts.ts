import type { ComparedPart } from '@webtable/history/queries';

export const PART_LABELS: Readonly<Record<ComparedPart, string>> = {
  status: 'Status',
  text: 'Text',
  title: 'Title',
  metadata: 'Metadata',
  links: 'Links',
  images: 'Images',
  bytes: 'File',
};
