import AggKit
import Platform
import PluginKit
import Support

/// Starts one plugin when it is first needed, and keeps that one process for all its feeds.
actor PluginRunner {
    private struct Running {
        let process: PluginProcess
        let introduction: Wire.Introduction
        let gate: Gate
    }

    /// A plugin that has failed is not started again for this long, so that its other feeds fail at once.
    private static let restAfterFailure = Duration.seconds(30)

    let sandbox: PluginSandbox
    private let executable: Path
    private let denialProbe: DenialProbe?
    private var launch: Task<Running, any Error>?
    private var failedAt: ContinuousClock.Instant?
    /// What the processes that ``restartIfFailed()`` replaced wrote to stderr.
    private var earlierComplaints: [String] = []

    init(executable: Path, sandbox: PluginSandbox) {
        self.executable = executable
        self.sandbox = sandbox
        denialProbe = DenialProbe(of: executable, in: sandbox)
    }

    /// Stops the process. Open calls keep the runner alive, so a replaced plugin finishes them first.
    deinit {
        // A launch that failed has left no process.
        if let launch { Task { try? await launch.value.process.stop() } }
    }

    func introduction() async throws -> Wire.Introduction { try await running().introduction }

    /// The end of the plugin's stderr, or `nil` if it never started, since the launch error includes it.
    func complaints() async -> String? {
        let latest = try? await launch?.value.process.complaints
        return (earlierComplaints + [latest ?? ""]).distinct.joined(separator: "\n").trimmed.nonBlank
    }

    /// Lets the next call start a new process at once, if the last has ended.
    func restartIfFailed() async {
        guard let process = try? await launch?.value.process, await process.failure != nil else { return }
        earlierComplaints.append(process.complaints)
        launch = nil
        failedAt = nil
    }

    /// Fetches a page. After an error or an empty first page, a probe checks whether the sandbox was the cause.
    func page(_ request: PageRequest, in context: SourceContext) async throws -> Page {
        let page: Page
        do {
            page = try await call(Wire.page, request, in: context)
        } catch let error as AggError {
            throw await denialProbe?.explaining(error, at: request) ?? error
        }
        let listsNothing = page.items.isEmpty && !page.isUnchanged && request.cursor == nil
        if listsNothing { try await denialProbe?.checkEmptyPage(at: request) }
        return page
    }

    func call<Parameters, Result>(
        _ method: Method<Parameters, Result>, _ parameters: Parameters, in context: SourceContext
    )
        async throws -> Result
    {
        let running = try await running()
        return try await interruptibly {
            try await running.gate.pass {
                let call = Task {
                    try await running.process.call(method, parameters, in: context, timeout: context.timeout)
                }
                // A plugin that takes one call at a time must finish this one before it can be sent another.
                let isConcurrent = (running.introduction.concurrency ?? 1) > 1
                return try await withTaskCancellationHandler {
                    try await call.value
                } onCancel: {
                    if isConcurrent { call.cancel() }
                }
            }
        }
    }

    private func running() async throws -> Running {
        if let failedAt, failedAt.duration(to: .now) > Self.restAfterFailure {
            launch = nil
            self.failedAt = nil
        }
        let launch = launch ?? Task { try await start() }
        self.launch = launch
        do {
            let running = try await interruptibly { try await launch.value }
            if let failure = await running.process.failure { throw failure }
            return running
        } catch let error as AggError {
            failedAt = failedAt ?? .now
            throw error
        }
    }

    private func start() async throws -> Running {
        let process = try PluginProcess(executable: executable, sandbox: sandbox)
        do {
            let introduction = try await process.call(
                Wire.describe, .current, in: nil, timeout: PluginProcess.introductionTimeout)
            guard introduction.version == Wire.version else {
                throw AggError(
                    .failed,
                    "\(executable.name) speaks protocol \(introduction.version), and this agg speaks \(Wire.version).",
                    remedy: "Upgrade whichever is older.")
            }
            guard executable.name == PluginCatalog.prefix + introduction.name else {
                throw AggError(
                    .failed, "\(executable.name) calls itself `\(introduction.name)`.",
                    remedy: "Its file must be named \(PluginCatalog.prefix + introduction.name).")
            }
            await process.note(introduction.descriptor.needs)
            let width = min(max(introduction.concurrency ?? 1, 1), 64)
            return Running(process: process, introduction: introduction, gate: Gate(width: width))
        } catch {
            await process.stop()
            guard let failure = error as? AggError, let denialProbe else { throw error }
            throw await denialProbe.explaining(failure, at: nil)
        }
    }
}

/// Runs `work`, but returns at once if the caller is cancelled, leaving the work to wind down alone.
private func interruptibly<Value: Sendable>(_ work: @escaping @Sendable () async throws -> Value) async throws -> Value
{
    let (results, continuation) = AsyncThrowingStream.makeStream(of: Value.self)
    let task = Task {
        do { continuation.yield(try await work()) } catch { continuation.finish(throwing: error) }
    }
    defer { task.cancel() }
    for try await value in results { return value }
    throw CancellationError()
}
