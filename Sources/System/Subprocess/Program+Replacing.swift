import AggKit
import Glibc
import Platform

extension Program {
    /// Makes this process the program, whose first argument must be a path. It returns only by throwing.
    package func replaceThisProcess() throws -> Never {
        Interruption.uninstall()
        for (name, value) in environment { setenv(name, value, 1) }
        execv(arguments[0], arguments.map { strdup($0) } + [nil])
        throw AggError.system("run \(arguments[0])")
    }
}
