/** What the SDK adds to an error that came from AWS. */
export interface SdkError extends Error {
  Code?: string;
  $metadata?: { httpStatusCode?: number; attempts?: number };
}

/** A `catch` handler that turns these error codes into undefined, and throws every other error. */
export function undefinedOn(...codes: string[]): (error: Error) => undefined {
  return (error) => {
    if (codes.includes(error.name)) return undefined;
    throw error;
  };
}
