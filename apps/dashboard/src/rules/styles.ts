export const ruleStyles = '';
