import Admission
import AggKit
import Glibc
import Host
import Platform
import Preferences

// The server's program, which `agg serve` becomes. With no argument it only shows that it can be started.
do {
    switch try Environment.arguments.dropFirst().first.map({ try ServerJob(json: $0.utf8) }) {
    case .serve(let options)?:
        try await Service(options).run()
    case .setPassword?:
        let password = String(decoding: try Descriptor.input.readAll(), as: UTF8.self)
        try AccessFile(Home().serverAccess).setPassword(password)
    case nil:
        break
    }
} catch {
    let error = AggError(error)
    Log.report(error)
    // Threads may still be inside libcurl, whose exit handlers would pull its state from under them.
    _exit(error.kind == .misuse ? 2 : 1)
}
