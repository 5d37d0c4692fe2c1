export type * from '../api/views/missions.ts';
