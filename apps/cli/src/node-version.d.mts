export function requireNode(range: string): void;
