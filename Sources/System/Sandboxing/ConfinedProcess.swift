import AggKit
import CSandbox
import Glibc
import Platform

/// A program that has been started in a sandbox, as the leader of a new session and process group.
package struct ConfinedProcess: Sendable {
    package let id: pid_t
    /// Whoever waits for the process removes it.
    package let scratch: ScratchFolder
    /// `nil` if a container already supervises the process, since there can be only one supervisor.
    package let supervisor: Supervisor?
    /// The names in its environment.
    package let variableNames: Set<String>
    private let runtimeFiles: [Path]

    /// - Parameter arguments: The first is the program's path.
    /// - Parameter streams: What becomes its stdin, stdout and stderr.
    package init(_ arguments: [String], streams: [Descriptor], policy: SandboxPolicy) throws {
        let scratch = try ScratchFolder(linking: policy.openedPaths)
        let launch = Launch(arguments: arguments, streams: streams, policy: policy, scratch: scratch.path)
        variableNames = Set(launch.environment.keys)
        runtimeFiles = launch.runtime.files
        do {
            let started: Launch.Started
            do {
                started = try launch.start(isSupervised: true)
            } catch is Launch.SupervisorRefused {
                started = try launch.start(isSupervised: false)
            }
            id = started.process
            supervisor = started.listener.map { Supervisor(listener: $0, session: started.process) }
            self.scratch = scratch
        } catch {
            scratch.remove()
            throw error
        }
    }

    /// Whether `path` is part of the system's software or of the program's own runtime, which it may always read.
    package func runs(on path: Path) -> Bool {
        let real = path.resolved
        return SystemFiles.holds(real) || runtimeFiles.contains { $0.contains(path) || $0.contains(real) }
    }
}

/// Turns a policy into a ruleset, a filter and an environment, and starts the program with them.
private struct Launch {
    struct Started {
        let process: pid_t
        let listener: Descriptor?
    }

    /// A process can have only one supervisor, and LXD and WSL may have taken that place.
    struct SupervisorRefused: Error {}

    private static let inheritedVariables = [
        "LANG", "LANGUAGE", "LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_NUMERIC", "LC_TIME", "TZ",
    ]
    private static let proxyVariables = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"].flatMap {
        [$0, $0.uppercased()]
    }
    private static let certificateVariables = ["CURL_CA_BUNDLE", "SSL_CERT_FILE"]

    private let arguments: [String]
    private let streams: [Descriptor]
    private let policy: SandboxPolicy
    private let scratch: Path
    let runtime: Runtime

    init(arguments: [String], streams: [Descriptor], policy: SandboxPolicy, scratch: Path) {
        // The program starts in another folder, where a relative path would not find it.
        let named = Path(arguments[0])
        let program = named.isAbsolute ? named : named.parent.resolved / named.name
        self.arguments = [program.description] + arguments.dropFirst()
        self.streams = streams
        self.policy = policy
        self.scratch = scratch
        runtime = Runtime(of: program, helpers: policy.readable.filter(\.isExecutable))
    }

    func start(isSupervised: Bool) throws -> Started {
        guard policy.landlockVersion > 0 else { return try spawn(ruleset: -1, isSupervised: isSupervised) }
        let ruleset = try Landlock(version: policy.landlockVersion, allowsNetwork: policy.allowsNetwork)
        addRules(to: ruleset)
        // Without a supervisor, a Swift program must read the state of its threads for itself.
        if !isSupervised { ruleset.allow(.readFile, on: Path("/proc")) }
        return try spawn(ruleset: ruleset.descriptor.number, isSupervised: isSupervised)
    }

    private func addRules(to ruleset: borrowing Landlock) {
        let hidden = policy.hidden.map(\.resolved)
        let certificates = Self.certificateVariables.compactMap { Environment[$0] }.map(Path.init)
        let networking = policy.allowsNetwork ? SystemFiles.networking + certificates : []
        for path in SystemFiles.configuration + networking { ruleset.allow(.read, on: path) }
        for path in SystemFiles.software + runtime.files + policy.readable {
            ruleset.allow(.read, on: path, except: hidden)
        }
        for path in policy.writable { ruleset.allow(.write, on: path, except: hidden) }
        for path in [scratch, SystemFiles.null] { ruleset.allow(.write, on: path) }
        if let file = Instrumentation.suppressions { ruleset.allow(.read, on: file) }
        if let folder = Instrumentation.countsFolder { ruleset.allow(.write, on: folder) }
    }

    var environment: [String: String] {
        let networking = policy.allowsNetwork ? Self.proxyVariables + Self.certificateVariables : []
        var variables = runtime.environment
        for name in Self.inheritedVariables + Instrumentation.variables + networking {
            variables[name] = Environment[name]
        }
        let opened = Environment.searchPath.filter { folder in
            policy.openedPaths.contains { $0.contains(folder) || $0.parent == folder }
        }
        let folders = runtime.interpreterFolders + opened + SystemFiles.programFolders
        variables["PATH"] = folders.map(\.description).joined(separator: ":")
        variables["HOME"] = scratch.description
        variables["TMPDIR"] = scratch.description
        return variables
    }

    private func spawn(ruleset: Int32, isSupervised: Bool) throws -> Started {
        let filter = CallFilter(
            allowsNetwork: policy.allowsNetwork,
            areSignalsScoped: policy.landlockVersion >= Landlock.firstVersionWithScopes, isSupervised: isSupervised,
            watchesFiles: policy.watchesFiles)
        var instructions = try filter.instructions()
        let words = arguments.map { strdup($0) } + [nil]
        let settings = environment.map { strdup("\($0)=\($1)") } + [nil]
        let folder = strdup(scratch.description)
        defer { for string in words + settings + [folder] { free(string) } }

        var launch = agg_launch()
        launch.folder = UnsafePointer(folder)
        launch.streams = (streams[0].number, streams[1].number, streams[2].number)
        launch.ruleset = ruleset
        launch.memory_limit = UInt64(policy.memoryLimit ?? 0)
        launch.is_supervised = isSupervised
        let process = instructions.withUnsafeMutableBufferPointer { instructions in
            words.withUnsafeBufferPointer { words in
                settings.withUnsafeBufferPointer { settings in
                    launch.filter = sock_fprog(len: UInt16(instructions.count), filter: instructions.baseAddress)
                    launch.arguments = words.baseAddress
                    launch.environment = settings.baseAddress
                    return agg_spawn(&launch)
                }
            }
        }
        guard process < 0 else {
            return Started(process: process, listener: isSupervised ? Descriptor(launch.listener) : nil)
        }
        if launch.stage == agg_stage_filter, isSupervised { throw SupervisorRefused() }
        let action = launch.stage == agg_stage_run ? "start" : "confine"
        throw AggError.system("\(action) `\(arguments[0])`", code: launch.error)
    }
}
