import { STORAGE_API, type StorageApi } from '../../core/storage-api.ts';
import { PageScript } from '../page-script.ts';

export const storageScript = new PageScript<StorageApi>('storage/main.ts', STORAGE_API, 'storage-failed');
