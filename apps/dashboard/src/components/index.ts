export {
  Badge,
  ChangeBadge,
  changeTone,
  OutcomeBadge,
  outcomeTone,
  StatusBadge,
  type Tone,
  WeightBadge,
} from './badges.tsx';
export { capitalised, formatBytes, formatCount, formatDate, formatMoment, plural, Time } from './format.tsx';
export { Input, UnlessReadOnly } from './forms.tsx';
export { Icon, Logo } from './icons.tsx';
export { DataTable, Pager } from './lists.tsx';
export { AsOfField, KeptFields, Link, PageLink, Tabs } from './navigation.tsx';
export { PendingNotice, UnweighedNotice } from './notices.tsx';
export { Card, Empty, Heading, Notice, Stats } from './panels.tsx';
export { Bar, InProgress } from './progress.tsx';
export { readableUrl, shortUrl, Url } from './url.tsx';
