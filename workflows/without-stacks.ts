// For the stack trace query, the SDK takes a source-mapped stack at every promise, which costs more than
// all else in the sandbox. Where a run stands is in its history and its record anyway.
Error.stackTraceLimit = 0;
