import Support

extension WallClock {
    /// The stream's next value, or `nil` if none comes in time.
    package func next<Value: Sendable>(of stream: AsyncStream<Value>, within seconds: Double) async -> Value? {
        await withTaskGroup(of: Value?.self) { group in
            group.addTask { await stream.first { _ in true } }
            group.addTask {
                // The sleep throws only when it is cancelled, and by then nobody is waiting.
                try? await sleep(seconds: seconds)
                return nil
            }
            defer { group.cancelAll() }
            return await group.next().flatMap { $0 }
        }
    }

    /// The task's result, or `nil` if it takes longer than `seconds`. The task is not cancelled.
    func result<Value: Sendable>(of task: Task<Value, any Error>, within seconds: Double) async -> Result<
        Value, any Error
    >? {
        let (results, continuation) = AsyncStream<Result<Value, any Error>>.makeStream()
        Task { continuation.yield(await task.result) }
        return await next(of: results, within: seconds)
    }
}
