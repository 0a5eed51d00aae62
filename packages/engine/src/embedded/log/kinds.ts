/** A commit gives each mutation's kind as its place here. */
export const KINDS = ['put', 'delete', 'delete-rows'] as const;

export const PUT = KINDS.indexOf('put');
