// The type of `Module`, which has to be a plain function since packages call it without `new`.

export interface Module {
  id: string;
  path: string;
  exports: any;
  filename: string | null;
  loaded: boolean;
  children: Module[];
  paths?: string[];
  load(file: string): void;
  require(id: string): any;
  _compile(source: string, file: string, format?: string): unknown;
}

export type Parent = Module | null | undefined;

export interface ModuleClass {
  new (id?: string, parent?: Parent): Module;
  prototype: Module;
  globalPaths: string[];
  wrapper: string[];
  wrap(script: string): string;
  _cache: Record<string, Module | undefined>;
  _pathCache: Record<string, string>;
  _extensions: Record<string, (module: Module, file: string) => unknown>;
  _initPaths(): void;
  _nodeModulePaths(directory: string): string[];
  _resolveLookupPaths(request: string, parent: Parent): string[];
  _findPath(request: string, paths: string[] | null, isMain?: boolean): string | false;
  _resolveFilename(request: string, parent: Parent, isMain?: boolean, options?: { paths?: string[] }): string;
  _load(request: string, parent: Parent, isMain?: boolean): any;
}
