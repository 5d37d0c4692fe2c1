export const missionChanges = ``;
