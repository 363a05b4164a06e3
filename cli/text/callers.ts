export { callerText } from '../../core/alerts/caller-text.js';
