export { handler } from '../reader/index.js';
