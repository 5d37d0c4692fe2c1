export const pricingChanges = ``;
