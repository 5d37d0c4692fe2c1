export type * from '../../api/views/config.ts';
