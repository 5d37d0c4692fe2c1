import { nothing, takes } from '../request.ts';

export const alertRequests = {
  /** Sends one alert to the webhook in config.toml. */
  testAlert: takes(nothing).gives(),
};
