// IndexedDB, which workers have too, and whose transactions make each write whole.
import { createStore, del, get, keys, set } from 'idb-keyval';
import type { Shelf } from './shelf.js';

export function openShelf(location = 'clsdk-tuning'): Shelf {
  const store = createStore(location, 'entries');
  return {
    location,
    list: async (group) => (await keys<string[]>(store)).filter(([own]) => own === group).map(([, name]) => name!),
    read: (group, name) => get([group, name], store),
    write: (group, name, text) => set([group, name], text, store),
    remove: (group, name) => del([group, name], store),
  };
}
