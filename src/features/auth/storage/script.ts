import { STORAGE_API, type StorageApi } from '../../../protocol/features/storage-api.ts';
import { PageScript } from '../../shared/page-script.ts';

export const storageScript = new PageScript<StorageApi>('storage/main.ts', STORAGE_API, 'storage-failed');
