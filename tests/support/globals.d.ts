// What the page has beyond TypeScript's own DOM types.

interface Deskhand {
  open(folder: FileSystemDirectoryHandle): Promise<void>;
  configure(settings: object): Promise<void>;
  exec(script: string, options?: { cwd?: string }): Promise<{ stdout: string; stderr: string; exitCode: number }>;
  tool(name: string, args: object): Promise<{ status: 'ok' | 'error' | 'denied'; text: string }>;
  ask(prompt: string): Promise<{
    status: 'done' | 'paused' | 'stopped' | 'failed';
    text: string;
    evidence: { claim: string; holds: boolean }[];
  }>;
  apply(): Promise<void>;
  undo(): Promise<void>;
  stop(): Promise<void>;
}

interface Window {
  deskhand: Deskhand;
  showDirectoryPicker(): Promise<FileSystemDirectoryHandle>;
}

interface DataTransferItem {
  getAsFileSystemHandle(): Promise<FileSystemDirectoryHandle>;
}
